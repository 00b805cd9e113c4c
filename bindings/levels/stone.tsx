<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="stone" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="stone.png" width="64" height="16"/>
 <tile id="1">
  <objectgroup draworder="index">
   <object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object>
  </objectgroup>
 </tile>
 <tile id="2">
  <objectgroup draworder="index">
   <object id="1" x="0" y="16"><polygon points="0,0 16,0 0,-16"/></object>
  </objectgroup>
 </tile>
 <tile id="3">
  <properties>
   <property name="one_way" type="bool" value="true"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="0" y="0" width="16" height="4"/>
  </objectgroup>
 </tile>
</tileset>
